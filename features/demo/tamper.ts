import { Database } from "../../store/database.ts";

/** For `receipts demo`, on its own store: what someone with a SQLite shell might do to hide a failure. */
export async function turnFailureIntoSuccess(path: string): Promise<string> {
  const sql = `UPDATE receipts SET body = replace(body, '"status":"failure"', '"status":"success"')`;
  const database = await Database.open(path, "write");
  await database.exec(sql).finally(() => database.close());
  return sql;
}
