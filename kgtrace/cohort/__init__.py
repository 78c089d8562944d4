"""Patients' records: readers, code tables, targets, splits and cases."""
