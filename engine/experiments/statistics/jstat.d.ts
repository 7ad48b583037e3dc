declare module 'jstat' {
  const jstat: {
    studentt: { inv(probability: number, freedom: number): number };
    beta: { inv(probability: number, alpha: number, beta: number): number };
  };
  export default jstat;
}
