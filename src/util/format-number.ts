/** With commas between the thousands. `toLocaleString` would first load its locale data, which slows a small job. */
export const formatCount = (count: number): string => `${Math.round(count)}`.replace(/\B(?=(\d{3})+$)/g, ',');
