exports.total = (price, taxRate) => {
  return price * (1 + taxRate);
};
