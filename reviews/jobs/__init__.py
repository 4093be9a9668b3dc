"""The life that every kind of job shares. The database is the queue; a message only wakes a worker."""
