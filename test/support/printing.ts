/** Node.js code that logs `?say=` once or `?times=` times, and then ends its process if there is an `?exit=`. */
export const printing = `module.exports = ({ request: { query } }) => {
  console.log(Array(Number(query.times ?? 1)).fill(query.say).join('\\n'));
  if (query.exit) process.exit(Number(query.exit));
  return 'printed';
};`;
