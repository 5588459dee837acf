FROM apify/actor-node:26-slim AS build
WORKDIR /home/myuser

COPY --chown=myuser:myuser package.json package-lock.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY --chown=myuser:myuser tsconfig.json ./
COPY --chown=myuser:myuser src src
COPY --chown=myuser:myuser scripts/build scripts/build
RUN npm run build
# idcac-playwright is Crawlee's helper for cookie banners in a browser: under the GPL, and never loaded.
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund && rm -rf node_modules/idcac-playwright


FROM apify/actor-node:26-slim
WORKDIR /home/myuser

COPY --from=build /home/myuser/node_modules node_modules
COPY --from=build /home/myuser/dist dist
COPY package.json THIRD_PARTY_NOTICES ./
COPY sample sample

# The base image sets a heap ceiling of 30 GB. Buffers and the duplicate index live outside the heap, and get the other half.
# Without an initial size, V8 runs a full collection of the small heap about every half second.
ENV NODE_OPTIONS=""
CMD ["sh", "-c", "exec node --max-old-space-size=$((${ACTOR_MEMORY_MBYTES:-1024} / 2)) --initial-old-space-size=96 --max-semi-space-size=16 dist/main.js"]
