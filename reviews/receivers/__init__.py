"""Signal receivers. Every module here is imported when Django starts, so each keeps its imports light."""
