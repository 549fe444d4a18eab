"""Networks, losses, data sets and export. The only user of torch."""
