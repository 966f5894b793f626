import * as z from 'zod';
import { partialPodSpec } from '../pod-spec-type.ts';
import * as types from '../types.ts';
import type { Section } from './section.ts';

export const pods = {
  image: {
    type: types.text,
    help: "Tenantry's own image, which provides the fetcher and the language hosts. The default is `tenantry:<version>`.",
  },
  // Not the slim images, which lack the libraries that native packages are linked with when they are built.
  nodejsImage: { type: types.text, default: 'node:24', help: 'The image that Node.js functions run on.' },
  pythonImage: { type: types.text, default: 'python:3.13', help: 'The image that Python functions run on.' },
  rubyImage: { type: types.text, default: 'ruby:3.4', help: 'The image that Ruby functions run on.' },
  phpImage: { type: types.text, default: 'php:8.3-cli', help: 'The image that PHP functions run on.' },
  nodejsBuildImage: {
    type: types.text,
    help: 'The image that runs `npm`. By default, the one that Node.js functions run on.',
  },
  pythonBuildImage: {
    type: types.text,
    help: 'The image that runs `pip`. By default, the one that Python functions run on.',
  },
  rubyBuildImage: {
    type: types.text,
    help: 'The image that runs `bundle`. By default, the one that Ruby functions run on.',
  },
  phpBuildImage: {
    type: types.text,
    default: 'composer:2',
    help: 'The image that runs `composer`, which chooses packages for the image that PHP functions run on.',
  },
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
  runtimePodSpec: {
    type: partialPodSpec,
    help: 'A part of a pod spec, in JSON, that is merged into every function pod. It may have privileged fields.',
  },
  builderPodSpec: {
    type: partialPodSpec,
    help: 'A part of a pod spec, in JSON, that is merged into every build pod. It may have privileged fields.',
  },
  instanceCpu: {
    type: types.limitOf('limits.cpu'),
    default: '1',
    help: "An instance's CPU limit, unless its function or environment has one.",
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
    default: '1',
    help: "The fetcher's CPU limit.",
  },
  fetcherMaxMem: {
    type: types.limitOf('limits.memory'),
    variable: 'FETCHER_MAXMEM',
    default: '128Mi',
    help: "The fetcher's memory limit.",
  },
  ingressService: {
    type: types.namespaceName,
    help: "The Service in Tenantry's namespace whose port 80 leads to the router. Setting it turns on `createingress`.",
  },
} satisfies Section;
