module.exports = {globalTeardown: './teardown.js', grep: /adds an item/};
