"""The tray app. It reaches the engine only through `remory.client.http`."""
