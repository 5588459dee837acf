interface ToolReply {
  id?: unknown;
  name?: unknown;
}

/** Assigns ids (`call_1`, `call_2`, ...) to the tool calls of one conversation, and matches replies to them. */
export class ToolCallTracker {
  #callCount = 0;
  #pendingCalls: { id: unknown; name: unknown }[] = [];

  /** The number of calls that have no reply yet. */
  get pendingCount(): number {
    return this.#pendingCalls.length;
  }

  /** Registers a call and returns its id: `id` if the row gives one, and otherwise the next generated id. */
  addCall(name: unknown, id?: unknown): unknown {
    const call = { id: id ?? this.getGeneratedId(0), name };
    this.#callCount++;
    this.#pendingCalls.push(call);
    return call.id;
  }

  /** The id that the call at `offset` from the next one would be assigned. */
  getGeneratedId(offset: number): string {
    return `call_${this.#callCount + offset + 1}`;
  }

  /**
   * Returns the id of the call that a reply answers: its own `id`, else the oldest pending call with its `name`, else
   * the oldest. Undefined for the last of consecutive replies while several calls are pending: it may answer them all.
   */
  findCallId({ id, name }: ToolReply, isLastReply: boolean): unknown {
    const oldestCall = isLastReply && this.pendingCount > 1 ? undefined : this.#pendingCalls[0];
    return id ?? (this.#pendingCalls.find((call) => call.name === name) ?? oldestCall)?.id;
  }

  /** Like `findCallId`, and marks the call as answered. */
  matchReply(reply: ToolReply, isLastReply: boolean): unknown {
    const id = this.findCallId(reply, isLastReply);
    const index = this.#pendingCalls.findIndex((call) => call.id === id);
    if (index !== -1) this.#pendingCalls.splice(index, 1);
    return id;
  }

  /** Discards the unanswered calls, so that later replies are not matched to them. */
  clearPending(): void {
    if (this.pendingCount > 0) this.#pendingCalls = [];
  }
}
