// One row if this server has Graph Data Science, and none if not.
SHOW PROCEDURES YIELD name WHERE name = 'gds.pageRank.stream'
