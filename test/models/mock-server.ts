import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A loopback server for one test. `handleRequest` returns `[status, body]`. */
export async function startServer(t, handleRequest) {
  const server = createServer(async (request, response) => {
    const [status, body] = await handleRequest(request.url, await text(request));
    response.writeHead(status).end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A response of `/api/chat`. `probabilities` maps the candidate tokens at the grade's position to their probability.
 */
export function createChatResponse(grade, probabilities) {
  const top_logprobs = Object.entries(probabilities ?? {}).map(([token, probability]) => ({
    token,
    logprob: Math.log(probability),
  }));
  const logprobs = ['{"', 'grade', '":', ' ', `${grade}`, '}'].map((token) => ({
    token,
    top_logprobs: token === `${grade}` ? top_logprobs : [{ token, logprob: 0 }],
  }));
  return [
    200,
    { message: { role: 'assistant', content: `{"grade": ${grade}}` }, done: true, ...(probabilities && { logprobs }) },
  ];
}
