"""PDF, Word, HTML and EPUB files as notes. A process of its own turns them into Markdown."""
