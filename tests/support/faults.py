"""Ports that fail on purpose, for `handin.swap`."""


class Failing:
    """A port whose `method` raises `error` on the given calls, counted from 1.

    With `applied=True` the real call is made first, as when a reply is lost.
    """

    def __init__(self, port, method, error, calls=(1,), applied=False):
        self._port, self._method, self._error = port, method, error
        self._calls, self._applied = calls, applied
        self.count = 0

    def __getattr__(self, name):
        return self._call if name == self._method else getattr(self._port, name)

    def _call(self, *args, **kwargs):
        real = getattr(self._port, self._method)
        self.count += 1
        if self.count not in self._calls:
            return real(*args, **kwargs)
        if self._applied:
            real(*args, **kwargs)
        raise self._error
