module.exports = () => {
  throw new TypeError('database.drop is not a function');
};
