// Counts the queries that the common database drivers send for a request.
"use strict";
const { onEmitter } = require("./apps.cjs");
const { Exchange, current } = require("./exchange.cjs");
const { observe } = require("./reads.cjs");

const NO_DATA = /^\s*(?:begin|commit|rollback|savepoint|release|start transaction|set|pragma)\b/i;
const MONGODB_QUERY = /^(?:find|aggregate|count|distinct|insert|update|delete|findAndModify)$/i;
const seen = new WeakSet();

function count(query) {
  if (typeof query !== "string" || NO_DATA.test(query)) return;
  Exchange.hasDatabase = true; // until then, no count means unknown
  const queries = current()?.queries;
  if (!queries) return;
  const shape = query.replace(/'(?:[^']|'')*'|\b\d+\b/g, "?");
  queries.set(shape, (queries.get(shape) ?? 0) + 1);
}

// `queryOf` gets a call's arguments, receiver and name.
function watch(holder, names, queryOf) {
  if (seen.has(holder)) return;
  seen.add(holder);
  for (const name of names) observe(holder, name, (values, self) => count(queryOf(values, self, name)));
}

// Version 3 of the driver has a method for each kind.
function mongodbQuery([collection, command], _, method) {
  if (method !== "command") return `${method} ${collection}`;
  const [name] = Object.keys(command);
  return MONGODB_QUERY.test(name) && `${name} ${command[name]} ${Object.keys(command.filter ?? {})}`;
}

// The connections of pg, mysql2 and mongodb.
function watchConnections() {
  const sql = ([query]) => query?.text ?? query?.sql ?? query;
  onEmitter((emitter) => {
    if ("escapeIdentifier" in emitter && "query" in emitter) watch(emitter, ["query"], sql);
    else if ("addCommand" in emitter && "execute" in emitter) watch(emitter, ["query", "execute"], sql);
    else if ("command" in emitter && emitter.constructor.name.endsWith("Connection")) {
      watch(emitter, ["command", "query", "insert", "update", "remove"], mongodbQuery);
    }
  });
}

// Its statements' class is not exported.
function followBetterSqlite({ prototype }) {
  const { prepare } = prototype;
  prototype.prepare = function () {
    const statement = prepare.apply(this, arguments);
    watch(Object.getPrototypeOf(statement), ["run", "get", "all", "iterate"], (_, self) => self.source);
    return statement;
  };
}

const followSqlite = ({ Statement }) =>
  watch(Statement.prototype, ["run", "get", "all", "each"], (_, self) => self.sql);

module.exports = { followBetterSqlite, followSqlite, watchConnections };
