RSpec.describe 'Cart' do
  it('adds an item') {}

  it 'ships abroad' do
    pending 'no carrier'
    raise 'not implemented'
  end

  describe '#total' do
    it('includes tax') { expect(100).to eq(119) }
  end

  it 'applies a coupon', :aggregate_failures do
    expect('none').to eq('percent')
    nil.discount
  end
end
