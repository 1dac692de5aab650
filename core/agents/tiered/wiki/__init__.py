"""The wiki: an index of the WARM files, pages compiled from them, and their retirement."""
