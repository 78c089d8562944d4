"""Who a study was done on."""
