"""What Inspect loads through the entry point."""
