/** Under a result's `image` key, it reaches the model as an image beside the text. */
export class Picture {
  readonly data: string;
  readonly mimeType: string;

  /** `data` is base64. */
  constructor(data: string, mimeType: string) {
    this.data = data;
    this.mimeType = mimeType;
  }

  toJSON(): string {
    return "follows";
  }
}
