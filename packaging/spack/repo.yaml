repo:
  namespace: smpizoo
