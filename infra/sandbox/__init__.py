"""A practice instance on either back end, with a clock that moves only when told to."""
