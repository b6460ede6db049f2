"""Tables in and out: reading files, choosing columns, samples and downloads."""
