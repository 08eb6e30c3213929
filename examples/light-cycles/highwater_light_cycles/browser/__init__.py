"""The browser's files. Highwater serves this folder."""
