package store

import (
	"context"
	"database/sql"

	"github.com/flakesift/flakesift/internal/redact"
)

// transaction is a database transaction with its context.
type transaction struct {
	ctx      context.Context
	tx       *sql.Tx
	redactor *redact.Redactor
	// schemaVersion is the version that this transaction sees. Only a reader can see an old one.
	schemaVersion int
	// statements, unless nil, caches prepared statements by their text. The end of the transaction closes them.
	statements map[string]*sql.Stmt
}

// read runs body on one snapshot.
func (s *Store) read(ctx context.Context, body func(transaction) error) error {
	return s.runTransaction(ctx, &sql.TxOptions{ReadOnly: true, Isolation: s.readIsolation}, "", body)
}

// write runs body in a transaction that excludes other writers.
func (s *Store) write(ctx context.Context, body func(transaction) error) error {
	return s.runTransaction(ctx, &sql.TxOptions{ReadOnly: !s.isWritable, Isolation: s.writeIsolation}, s.lockStatement, body)
}

func (s *Store) runTransaction(ctx context.Context, options *sql.TxOptions, lockStatement string, body func(transaction) error) error {
	sqlTx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return s.wrapError(err)
	}
	defer sqlTx.Rollback() //nolint:errcheck // it fails only after the transaction has ended
	tx := transaction{ctx: ctx, tx: sqlTx, redactor: s.Redactor}
	if s.cachesStatements {
		tx.statements = map[string]*sql.Stmt{}
	}
	if lockStatement != "" {
		_, err = tx.exec(lockStatement)
	}
	// Another process may have migrated the schema since the store was opened.
	if err == nil {
		tx.schemaVersion, err = s.readSchemaVersion(tx)
	}
	if err == nil {
		err = body(tx)
	}
	if err == nil {
		err = sqlTx.Commit()
	}
	return s.wrapError(err)
}

// prepare returns nil if the transaction does not cache statements.
func (t transaction) prepare(text string) (statement *sql.Stmt, err error) {
	if t.statements != nil && t.statements[text] == nil {
		t.statements[text], err = t.tx.PrepareContext(t.ctx, text) //nolint:sqlclosecheck // the transaction closes it
	}
	return t.statements[text], err
}

// exec returns the number of rows that the statement changed.
func (t transaction) exec(statement string, args ...any) (int, error) {
	var result sql.Result
	prepared, err := t.prepare(statement) //nolint:sqlclosecheck // the transaction closes it
	if prepared != nil {
		result, err = prepared.ExecContext(t.ctx, args...)
	} else if err == nil {
		result, err = t.tx.ExecContext(t.ctx, statement, args...)
	}
	if err != nil {
		return 0, err
	}
	rowCount, err := result.RowsAffected()
	return int(rowCount), err
}

func (t transaction) queryRow(query string) *sql.Row {
	return t.tx.QueryRowContext(t.ctx, query)
}

// forEachRow calls scan for each row of a query. scan must not use the transaction.
func (t transaction) forEachRow(scan func(*sql.Rows) error, query string, args ...any) error {
	var rows *sql.Rows
	prepared, err := t.prepare(query) //nolint:sqlclosecheck // the transaction closes it
	if prepared != nil {
		rows, err = prepared.QueryContext(t.ctx, args...)
	} else if err == nil {
		rows, err = t.tx.QueryContext(t.ctx, query, args...)
	}
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// queryColumn returns the single column of a query's rows.
func queryColumn[T any](tx transaction, query string, args ...any) (values []T, err error) {
	err = tx.forEachRow(func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}
