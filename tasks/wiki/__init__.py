"""Reading MediaWiki dumps."""
