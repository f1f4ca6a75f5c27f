"""The core layer: one table at a time. Import its public names from `exactness`."""
