"""What full-text search is indexed on."""
