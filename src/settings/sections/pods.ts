import * as z from 'zod';
import * as types from '../types.ts';
import type { Section } from './section.ts';

export const pods = {
  image: {
    type: types.text,
    help: "Tenantry's own image, which provides the fetcher and the language hosts. The default is `tenantry:<version>`.",
  },
  nodejsImage: {
    type: types.text,
    default: 'node:24-slim',
    help: 'The image that Node.js functions run on.',
  },
  pythonImage: {
    type: types.text,
    default: 'python:3.13-slim',
    help: 'The image that Python functions run on.',
  },
  rubyImage: { type: types.text, default: 'ruby:3.4-slim', help: 'The image that Ruby functions run on.' },
  phpImage: { type: types.text, default: 'php:8.3-cli', help: 'The image that PHP functions run on.' },
  nodejsBuildImage: { type: types.text, default: 'node:24', help: 'The image that runs `npm`.' },
  pythonBuildImage: { type: types.text, default: 'python:3.13', help: 'The image that runs `pip`.' },
  rubyBuildImage: { type: types.text, default: 'ruby:3.4', help: 'The image that runs `bundle`.' },
  phpBuildImage: { type: types.text, default: 'composer:2', help: 'The image that runs `composer`.' },
  goBuildImage: {
    type: types.text,
    default: 'golang:1.26',
    help: "The image that runs `go build`. The result runs on Tenantry's own image.",
  },
  imagePullPolicy: {
    type: z.enum(['IfNotPresent', 'Always', 'Never'], 'expected IfNotPresent, Always or Never'),
    variable: 'RUNTIME_IMAGE_PULL_POLICY',
    default: 'IfNotPresent',
    help: 'The image pull policy for every container of a function pod.',
  },
  gatewayUrl: {
    type: types.httpUrl,
    help: 'The URL at which pods reach the API port, to download archives.',
  },
  allowPrivilegedPods: {
    type: types.yesNo,
    default: 'false',
    help: "Allow privileged fields, such as host volumes, in tenants' pod specs.",
  },
  fetcherImage: {
    type: types.text,
    variable: 'FETCHER_IMAGE',
    help: "An image with Fission's fetcher, to run instead of Tenantry's.",
  },
  fetcherMinCpu: {
    type: types.limitOf('requests.cpu'),
    variable: 'FETCHER_MINCPU',
    default: '10m',
    help: "The fetcher's CPU request.",
  },
  fetcherMinMem: {
    type: types.limitOf('requests.memory'),
    variable: 'FETCHER_MINMEM',
    default: '16Mi',
    help: "The fetcher's memory request.",
  },
  fetcherMaxCpu: {
    type: types.limitOf('limits.cpu'),
    variable: 'FETCHER_MAXCPU',
    help: "The fetcher's CPU limit.",
  },
  fetcherMaxMem: {
    type: types.limitOf('limits.memory'),
    variable: 'FETCHER_MAXMEM',
    help: "The fetcher's memory limit.",
  },
  ingressService: {
    type: types.namespaceName,
    help: "The Service in Tenantry's namespace whose port 80 leads to the router. Setting it turns on `createingress`.",
  },
} satisfies Section;
