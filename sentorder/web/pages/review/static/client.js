import { askJson } from "../../../static/requests.js";

/** A review route's JSON. */
export const call = (method, path, body) => askJson(`review/${path}`, body, { method });
