"""What every importer shares: bytes to text, spreadsheets, containers and the reading process."""
