"""Reconciliation: which invoices each payment of a month was for."""
