"""The iconoid command."""
