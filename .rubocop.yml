AllCops:
  TargetRubyVersion: 3.1
  NewCops: disable
  SuggestExtensions: false
  Exclude:
    - dist/**/*
    - node_modules/**/*
    - .tenantry/**/*

Metrics/AbcSize:
  Max: 22

Metrics/CyclomaticComplexity:
  Max: 8
