const SEPARATOR = " + ";

/** Stands for the model of a figure that a log states for several together. */
export function jointNameOf(models: string[]): string | undefined {
  return [...new Set(models)].sort().join(SEPARATOR) || undefined;
}

/** None if it is one model's own name. */
export function modelsInJointName(name: string | null): string[] {
  return name?.includes(SEPARATOR) ? name.split(SEPARATOR) : [];
}
