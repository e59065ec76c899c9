"""Measurements that write pages of the docs. Run them from the checkout, as `python -m benchmarks.NAME`."""
