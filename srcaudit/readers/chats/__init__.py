"""Chats and agent traces in any SDK's dialect, as one neutral form, and that form as records."""
