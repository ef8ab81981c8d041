/** The records that some values are for. Their ids can cost a look-up, which only some checks need. */
export type Target = {
  model: string;
  isNew: boolean;
  isCopy?: boolean;
  /** The models of the new records that it is a line of. */
  madeWith?: string[];
  ids: () => Promise<number[]>;
};

/** Stands for a value that Odoo will work out later, such as an import's cell or a new record's id. */
export const UNKNOWN_VALUE = Symbol("unknown value");

export function existing(model: string, ids: number[]): Target {
  return { model, isNew: false, ids: async () => ids };
}

export function fresh(model: string): Target {
  return { model, isNew: true, ids: async () => [] };
}

/** A copy is new, but starts with the links of its originals, and its values reach what they link to. */
export function copyOf({ model, ids = [] }: { model: string; ids?: number[] }): Target {
  return { model, isNew: true, isCopy: true, ids: async () => ids };
}
