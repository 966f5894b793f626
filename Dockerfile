# One image for the gateway, the fetcher and the hosts. The chart's tests assemble the same files with the
# same script, and read the last stage's ENV, USER, ENTRYPOINT and CMD from here.
FROM node:24 AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
COPY scripts/install.mjs scripts/
RUN node scripts/install.mjs
COPY . .
RUN npm run assemble -- /app

FROM node:24-slim
# Go functions run on this image. Node.js has its own root certificates, but they need the system's.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /app /app
# The server writes only here and to /tmp, so the rest can be mounted read-only.
RUN install -d -o 1000 -g 1000 /data
ENV NODE_ENV=production TENANTRY_DATA_DIR=/data
# A number, so that Kubernetes can tell that it is not root.
USER 1000
EXPOSE 4000 8888
ENTRYPOINT ["node", "/app/dist/main.js"]
CMD ["serve"]
