import { Buffer } from "node:buffer";
import { constants, crc32, deflateRawSync } from "node:zlib";
import { Failure } from "../../failure.ts";

type Sums = { crc: number; size: number; packed: number };
type Entry = Sums & { name: string; streamed: boolean };

/** Beyond this a zip needs its 64-bit form, less room for the small files. */
const MAX_SIZE = 2 ** 32 - 2 ** 20;
const [VERSION, SUMS_FOLLOW, STORED, DEFLATED, JANUARY_1980] = [20, 8, 0, 8, 0x21];

/**
 * A zip of small fixed files and one that grows (PKWARE APPNOTE, 4.3). Each piece is deflated on its own and ends
 * on a byte boundary, so `sums` is all it takes to go on after a restart. Zip libraries cannot hand out such a state.
 */
export function streamedZip(files: Record<string, string>, name: string, sums: Sums) {
  const fixed = () =>
    Object.entries(files).map(([name, text]) => {
      const data = Buffer.from(text);
      return { name, data, crc: crc32(data), size: data.length, packed: data.length, streamed: false };
    });

  function append(text: string, finishFlush = constants.Z_SYNC_FLUSH): Uint8Array {
    const data = Buffer.from(text);
    const packed = deflateRawSync(data, { level: 3, finishFlush });
    if (data.length > 0) sums.crc = crc32(data, sums.crc);
    sums.size += data.length;
    sums.packed += packed.length;
    if (sums.size > MAX_SIZE)
      throw new Failure("too_large", "The workbook would unpack to more than 4 GB.", "Export as csv or json instead.");
    return packed;
  }

  return {
    append,
    start: (): Uint8Array[] => [
      ...fixed().flatMap((entry) => [localHeader(entry), entry.data]),
      localHeader({ name, crc: 0, size: 0, packed: 0, streamed: true }),
    ],
    end(text: string): Uint8Array[] {
      const last = append(text, constants.Z_FINISH);
      const descriptor = longs(0x08074b50, sums.crc, sums.packed, sums.size);
      const entries = [...fixed(), { ...sums, name, streamed: true }];
      let offset = 0;
      const directory = Buffer.concat(
        entries.flatMap((entry) => {
          const record = [
            longs(0x02014b50),
            shorts(VERSION),
            description(entry),
            shorts(0, 0, 0),
            longs(0, offset),
            Buffer.from(entry.name),
          ];
          offset += localHeader(entry).length + entry.packed;
          return record;
        }),
      );
      const totals = [
        shorts(0, 0, entries.length, entries.length),
        longs(directory.length, offset + descriptor.length),
        shorts(0),
      ];
      return [last, descriptor, directory, Buffer.concat([longs(0x06054b50), ...totals])];
    },
  };
}

function localHeader(entry: Entry): Uint8Array {
  return Buffer.concat([longs(0x04034b50), description(entry), Buffer.from(entry.name)]);
}

function description({ name, crc, size, packed, streamed }: Entry): Uint8Array {
  const method = streamed ? [SUMS_FOLLOW, DEFLATED] : [0, STORED];
  return Buffer.concat([shorts(VERSION, ...method, 0, JANUARY_1980), longs(crc, packed, size), shorts(name.length, 0)]);
}

function shorts(...values: number[]): Uint8Array {
  return Uint8Array.from(values.flatMap((value) => [value, value >>> 8]));
}

function longs(...values: number[]): Uint8Array {
  return shorts(...values.flatMap((value) => [value, value >>> 16]));
}
