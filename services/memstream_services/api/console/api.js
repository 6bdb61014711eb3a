// Calls to the public routes. The key lasts as long as the tab.

export class ApiError extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const key = {
  get: () => sessionStorage.getItem("key"),
  set: (value) => (value ? sessionStorage.setItem("key", value) : sessionStorage.removeItem("key")),
};

/** A template tag that percent-encodes each value: path`/v1/users/${id}`. */
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

export async function send(method, url, body) {
  const headers = key.get() ? { Authorization: `Bearer ${key.get()}` } : {};
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, "The api does not answer. Is memstream running?");
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("unauthorised"));
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.detail ?? `The api answered ${response.status}.`);
}

export async function call(method, url, body) {
  const text = await (await send(method, url, body)).text();
  return text ? JSON.parse(text) : null;
}

export function get(url, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return call("GET", `${url}?${given}`);
}
