"""`make faults` runs these tests in full. Otherwise they take a seeded sample."""

import os


def scaled(sample, full):
    return full if os.environ.get("ALL_FAULTS") else sample
