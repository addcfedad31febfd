exports.afterLogin = (request) => {
  return request.next;
};
