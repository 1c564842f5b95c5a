"""What commands and the playground's tabs are made from."""
