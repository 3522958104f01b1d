RSpec.configure { |config| config.after(:suite) { nil.drop } }

RSpec.describe('Stock') { it('is reserved') {} }
