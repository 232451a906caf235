"""Building Handin for Lambda, and taking it to an AWS account."""
