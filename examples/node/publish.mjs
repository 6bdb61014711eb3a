// Publishes one turn with nothing but XADD: node publish.mjs USER MESSAGE
import { randomUUID } from "node:crypto";
import { createClient } from "@redis/client";

const [userId, content] = process.argv.slice(2);
const redis = await createClient({ url: process.env.MEMSTREAM_REDIS_URL }).connect();

// With an id of its own, a turn can be sent again after a timeout and is still stored once.
const turn = { id: randomUUID(), user_id: userId, role: "user", content };
await redis.xAdd("memstream:turns", "*", { data: JSON.stringify(turn) });
await redis.quit();
