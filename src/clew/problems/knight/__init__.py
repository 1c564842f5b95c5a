"""Knight's tours: the model, the verifier and the specialists."""
