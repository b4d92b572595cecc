# Add this to the profile "servers". The guard then follows PostgreSQL's change log, and learns of every row, whoever writes it.
bloomery:
  follow: true
